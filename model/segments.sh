#!/usr/bin/env bash
# Writes the volumes that fit_cost.py reads. Usage: ./segments.sh BSDS
set -euo pipefail

bsds=$1
segments() {
  cargo run --release --example quality -- "$bsds" --on "$2" segments "runs/segments-$1.safetensors" "$3"
}
segments default turned ""
segments more turned-more ""
segments gradient turned "contours=gradient"
segments felzenszwalb turned "kernel=felzenszwalb"
