"""What walking costs the body: energy models, the pace on a slope, and stamina."""
