#!/usr/bin/env bash
# Replace the policies in policies/. Those are of version 1, and these will be of version 2,
# which is larger and sees more, so the tables made from them will change.
set -euo pipefail
cd "$(dirname "$0")"

for field in random sharp; do
    for players in 2 3 4; do
        time gofish-lab train --field $field --players $players --force \
            --out policies/$field-$players.json
    done
done

ablate() { gofish-lab train --field sharp --players 3 --games 1e6 --deals 10_000 --force "$@"; }
ablate --out policies/everything.json
for group in deduction secrecy pond score opponents; do
    ablate --without $group --out policies/no-$group.json
done
