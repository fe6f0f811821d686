package dev.topple.cli;

import picocli.CommandLine.Command;

@Command(
        description = "Fill the graph from a source system, and prune what the source no longer has.",
        subcommands = {HiveCommand.class, TrinoCommand.class, AtlasCommand.class})
final class BackfillCommand {}
