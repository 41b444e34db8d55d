"""The commands of `collectors`. They import little, so that `pagi --help` is quick."""
