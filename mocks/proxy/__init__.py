"""Record any controller: `service` passes its bytes to a world, and `batches` writes them down."""
