#!/usr/bin/env bash
# The command that made `master`. Further options, such as --out or --jobs, are passed on.
set -euo pipefail

# What is given twice is met twice as often.
options=()
repeat() { for _ in $(seq "$1"); do options+=("$2" "$3"); done; }
repeat 6 --field self
for field in expert sharp random; do repeat 2 --field $field; done
repeat 1 --field counter
repeat 20 --rules standard
repeat 2 --rules pairs
for rules in openspiel pagat gamerulesguru australian 'standard(next_player=target)' \
    'standard(refill=5)' 'standard(ranks=8, hand_size=4)' 'standard(ask=neighbour)' \
    'standard(hit_keeps_turn=false, end=pond_empty)' 'standard(refill_mid_turn=false)' \
    'pairs(empty_hand=out, lucky_draw_keeps_turn=true)' 'standard(end=first_out)'; do
    repeat 1 --rules "$rules"
done

gofish-lab train "${options[@]}" --players 2,2,2,3,3,3,4,4,4,5,6 --games 6e6 \
    --temperature 0 --deals 100 "$@"
