#!/usr/bin/env bash
# Train every shipped policy again. It takes about an hour on two cores.
set -euo pipefail
cd "$(dirname "$0")"

for field in random sharp; do
    for players in 2 3 4; do
        time gofish-lab train --field $field --players $players --force \
            --out policies/$field-$players.json
    done
done

gofish-lab train --field random --field sharp --field counter --players 2,3,4,6 \
    --rules standard --rules pairs --rules openspiel --rules 'standard(refill_mid_turn=false)' \
    --rules 'standard(hit_keeps_turn=false, end=pond_empty)' \
    --games 12e6 --deals 10_000 --force --out ../gofish_lab/classic/bots/learned/expert.json

ablate() { gofish-lab train --field sharp --players 3 --games 1e6 --deals 10_000 --force "$@"; }
ablate --out policies/everything.json
for group in deduction secrecy pond score opponents; do
    ablate --without $group --out policies/no-$group.json
done
