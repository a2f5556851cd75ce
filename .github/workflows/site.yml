# Publishes the app on GitHub Pages. In the repository's settings, set Pages' source to "GitHub Actions".
# To build in a card file, commit it and put its path in the repository variable CARDS.
name: Site

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/setup-node@v5
        with:
          node-version: "22"
      - run: python -m pip install .
      - name: Build the site
        env:
          CARDS: ${{ vars.CARDS }}
        run: rearguard site "$RUNNER_TEMP/site" ${CARDS:+--cards "$CARDS"}
      - uses: actions/upload-pages-artifact@v4
        with:
          path: ${{ runner.temp }}/site

  publish:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
