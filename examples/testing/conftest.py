pytest_plugins = ["mocks.fixtures"]
