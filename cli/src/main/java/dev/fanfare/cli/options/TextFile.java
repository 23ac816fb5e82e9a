package dev.fanfare.cli.options;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads a small UTF-8 file whose path is the value of a flag. */
public final class TextFile {
  private TextFile() {}

  public static String read(String flag, Path file) {
    String reason;
    try {
      return Files.readString(file).replaceFirst("^\uFEFF", "");
    } catch (NoSuchFileException e) {
      reason = "there is no such file";
    } catch (CharacterCodingException e) {
      reason = "save it as UTF-8";
    } catch (IOException e) {
      reason = "it is not a readable file";
    }
    throw new IllegalArgumentException("cannot read " + flag + " " + file + ": " + reason);
  }
}
