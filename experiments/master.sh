#!/usr/bin/env bash
# The commands that made `master`. They write apprentice.json and then master.json, here.
# Further options, such as --jobs, are passed on. A round that is finished is not repeated.
set -euo pipefail

# What is given twice is met twice as often.
repeat() { for _ in $(seq "$1"); do options+=("$2" "$3"); done; }
options=(--temperature 0 --deals 100 "$@")
repeat 20 --rules standard
repeat 2 --rules pairs
for rules in openspiel pagat gamerulesguru australian 'standard(next_player=target)' \
    'standard(refill=5)' 'standard(ranks=8, hand_size=4)' 'standard(ask=neighbour)' \
    'standard(hit_keeps_turn=false, end=pond_empty)' 'standard(refill_mid_turn=false)' \
    'pairs(empty_hand=out, lucky_draw_keeps_turn=true)' 'standard(end=first_out)'; do
    repeat 1 --rules "$rules"
done

[ -e apprentice.json ] || (
    repeat 6 --field self
    for field in expert sharp random; do repeat 2 --field $field; done
    repeat 1 --field counter
    gofish-lab train "${options[@]}" --players 2,2,2,3,3,3,4,4,4,5,6 --games 6e6 \
        --out apprentice.json
)

# The apprentice is hard to beat, but takes less than `expert` from weak fields.
repeat 5 --field self
repeat 1 --field expert
repeat 5 --field sharp
repeat 4 --field random
repeat 1 --field counter
gofish-lab train "${options[@]}" --players 2,2,3,3,3,4,4,4,4,5,6 --games 8e6 --seed 1 \
    --start apprentice.json --out master.json
