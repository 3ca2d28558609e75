"""Real servers, and scripted stand-ins for what they talk to. The benchmarks use them too."""
