package dev.plangate.cli;

import picocli.CommandLine.Command;

@Command(
        name = "tools",
        description = "See, compare, approve and lock servers' tools.",
        subcommands = {
            ToolsListCommand.class,
            ToolsDiffCommand.class,
            ToolsApproveCommand.class,
            ToolsLockCommand.class,
        })
final class ToolsCommand {}
