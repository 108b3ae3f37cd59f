# Runs .ci/run on every change, deploys main's site to Pages, and attaches the package to each release.
name: Publish

on:
  push:
    branches: [main]
  pull_request:
  release:
    types: [published]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    # .ci/run installs its browsers from Debian, and Ubuntu has Chromium only as a snap.
    container:
      image: rust:1.100-bookworm
      options: --shm-size=2g
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 26
          cache: npm
      - uses: actions/cache@v5
        with:
          path: |
            ~/.cache/cmmh/wasm-bindgen-*
            /usr/local/cargo/registry
            target
          key: cargo-${{ hashFiles('Cargo.lock') }}
      - name: Install what .ci/run expects
        run: |
          rustup component add clippy rustfmt
          apt-get update -qq
          apt-get install -qq python3-venv
          curl -fsSL -o /usr/local/bin/micromamba \
            https://github.com/mamba-org/micromamba-releases/releases/latest/download/micromamba-linux-64
          chmod +x /usr/local/bin/micromamba
      - run: .ci/run
      - run: npm pack
      - run: npm run build
      - uses: actions/upload-artifact@v7
        with:
          name: package
          path: cmmh-*.tgz
          if-no-files-found: error
      # Pages takes the site as a tar file under this name.
      - run: tar --directory dist -cf artifact.tar .
      - uses: actions/upload-artifact@v7
        with:
          name: github-pages
          path: artifact.tar
          retention-days: 1

  site:
    if: github.event_name == 'push'
    needs: build
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5

  package:
    if: github.event_name == 'release'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: package
      - run: gh release upload "$TAG" cmmh-*.tgz --clobber
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
          TAG: ${{ github.event.release.tag_name }}
