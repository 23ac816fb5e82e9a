package dev.fanfare.events;

/** The stores whose data has a format version, each with the version that this release writes. */
public enum StoredFormat {
  KAFKA_LOG(LogFormat.CURRENT.getVersion()),
  REDIS_VIEW(2),
  TOOLKIT(1);

  private final int version;

  StoredFormat(int version) {
    this.version = version;
  }

  public int getVersion() {
    return version;
  }

  /**
   * Throws {@link Unusable} unless {@code storedVersion} is the version that this release writes.
   *
   * @param source the topic or key that the version was read from, for the error message
   */
  public void checkVersion(int storedVersion, String source) {
    if (storedVersion != version) {
      throw new Unusable(
          "%s has data format %d, but this version uses format %d; %s"
              .formatted(
                  source,
                  storedVersion,
                  version,
                  storedVersion < version ? "run `fanfare upgrade`" : "upgrade Fanfare"));
    }
  }
}
