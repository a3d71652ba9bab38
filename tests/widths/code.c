first second third
