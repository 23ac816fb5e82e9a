package dev.fanfare.features.text;

import dev.fanfare.events.Limits;

/** Unicode constants that several extractors share. Character classes have no brackets. */
final class Scripts {
  /** Han, kana with its prolonged sound marks, and Hangul. */
  static final String CJK_CHARS =
      "\\p{IsHan}\\p{IsHiragana}\\p{IsKatakana}\\u30fc\\uff70\\p{IsHangul}";

  /** Zero-width joiners and middle dots, which occur only inside words. */
  static final String JOINER_CHARS = "\\u200c\\u200d\\u00b7\\u30fb";

  /**
   * Longer names are skipped before normalization, which takes quadratic time on a run of combining
   * marks. None of them would normalize to a name within the length limit.
   */
  static final int MAX_UNNORMALIZED_CHARS = 2 * Limits.MAX_NAME_BYTES;

  private Scripts() {}
}
