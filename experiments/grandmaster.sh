#!/usr/bin/env bash
# The commands that made `grandmaster`. For each table size they write contender-N.json and then
# grandmaster-N.json, here. Further options, such as --jobs, are passed on. A round that is finished
# is not repeated.
set -euo pipefail

# A field that is given twice is met twice as often.
fields() {
    while (($#)); do
        for _ in $(seq "$2"); do echo --field "$1"; done
        shift 2
    done
}

for players in 2 3 4; do
    mix=$(fields self 6 master 2 sharp 1 random 1)
    [ -e "contender-$players.json" ] ||
        gofish-lab train $mix --players $players --start master --games 2.5e6 --seed 2 \
            --deals 100 --out "contender-$players.json" "$@"

    # Heads-up, a reply gains most from knowing the asks, so they are mixed most. At larger tables
    # the contender takes too little from weak fields, so it now meets them more often.
    temperature=0.6
    if ((players > 2)); then
        mix=$(fields self 5 master 1 sharp 2 random 2)
        temperature=0.3
    fi
    [ -e "grandmaster-$players.json" ] ||
        gofish-lab train $mix --players $players --start "contender-$players.json" --games 4e6 \
            --seed 3 --temperature $temperature --deals 100 --out "grandmaster-$players.json" "$@"
done
