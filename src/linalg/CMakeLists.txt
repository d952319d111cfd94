fluvia_layer(PUBLIC fluvia_device)
