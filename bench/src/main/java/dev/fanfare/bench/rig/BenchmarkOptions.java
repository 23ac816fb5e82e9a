package dev.fanfare.bench.rig;

import java.nio.file.Path;
import java.util.List;

/**
 * The command-line options that affect how processes are started.
 *
 * @param launcher the {@code bin/fanfare} under test
 * @param logDirectory receives the output of every child process, and the JFR recordings
 */
public record BenchmarkOptions(
    Path launcher, List<String> fanfareJvmOptions, boolean isProfiling, Path logDirectory) {}
