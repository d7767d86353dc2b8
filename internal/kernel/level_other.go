package kernel

func bestLevel() Level { return Portable }
