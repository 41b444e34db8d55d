"""The commands of `analysis`. Heavy libraries load only when one of them runs."""
