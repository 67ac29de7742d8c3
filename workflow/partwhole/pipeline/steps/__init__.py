"""What the rules call: a module for each rule file, and a function for each rule."""
