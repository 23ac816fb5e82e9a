package dev.fanfare.events;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
  @Test
  void equivalentValuesNormalizeToEqualSettings() {
    assertThat(new Settings(Map.of(Setting.ZONE, "Etc/UTC", Setting.SHARDS, " 08")))
        .isEqualTo(Settings.DEFAULTS);
  }

  @ParameterizedTest
  @CsvSource({"SHARDS,0", "SHARDS,257", "VOTING_DAYS,week", "ZONE,Mars/Olympus"})
  void invalidValueIsRejectedWithFlagName(Setting setting, String value) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Settings(Map.of(setting, value)))
        .withMessageContainingAll("--" + setting, value);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "a.votes", "a:b", "{a}", "a*"})
  void namespaceRejectsEmptyNameAndReservedCharacters(String name) {
    assertThatIllegalArgumentException().isThrownBy(() -> new Namespace(name));
  }
}
