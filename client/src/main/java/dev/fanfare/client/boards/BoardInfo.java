package dev.fanfare.client.boards;

import java.time.LocalDate;

/** A board, with the {@code first} and {@code last} day that has counts. */
public record BoardInfo(String board, LocalDate first, LocalDate last) {}
