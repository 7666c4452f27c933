"""Tree files in BehaviorTree.CPP's XML format, version 4, and in py_trees' dialect of it."""
