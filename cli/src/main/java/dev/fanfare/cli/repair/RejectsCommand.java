package dev.fanfare.cli.repair;

import picocli.CommandLine.Command;

/** {@code fanfare rejects}. */
@Command(
    name = "rejects",
    description = "Show the events that processors rejected, or resend them.",
    subcommands = {ListRejectsCommand.class, RedriveCommand.class},
    footer = {"  fanfare rejects list", "  fanfare rejects redrive"})
public final class RejectsCommand {}
