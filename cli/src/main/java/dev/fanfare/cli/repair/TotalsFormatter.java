package dev.fanfare.cli.repair;

import dev.fanfare.store.OutcomeTotals;
import java.util.Locale;

/** Formats {@link OutcomeTotals} as one line of text. */
final class TotalsFormatter {
  private TotalsFormatter() {}

  static String format(OutcomeTotals totals) {
    return String.format(
        Locale.ROOT,
        "%,d applied, %,d repeats, %,d waiting, %,d refused",
        totals.applied(),
        totals.duplicates(),
        totals.waiting(),
        totals.countRejected());
  }
}
