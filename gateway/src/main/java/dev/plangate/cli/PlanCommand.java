package dev.plangate.cli;

import picocli.CommandLine.Command;

@Command(
        name = "plan",
        description = "Work with plans.",
        subcommands = {
            PlanSignCommand.class,
            PlanRevokeCommand.class,
        })
final class PlanCommand {}
