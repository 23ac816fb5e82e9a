package dev.fanfare.integration.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfare.events.Setting;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Tests boards and counters. */
class CountScenariosTest {
  @RegisterExtension
  static final ScenarioFixture fixture = new ScenarioFixture(Map.of(Setting.ZONE, "Europe/Berlin"));

  @Test
  void dayBoundariesFollowZoneAcrossDstTransition() {
    fixture.sendAccepted(
        ScenarioFixture.formatEach(
            "{type:'click', board:'cut', topic:'t', time:'%s'}",
            "2024-03-30T22:59:59.999Z",
            "2024-03-30T23:00:00Z",
            "2024-03-31T21:59:59.999Z",
            "2024-03-31T22:00:00Z"));
    assertThat(
            fixture.selectItemFields(
                "boards/cut/series?date=2024-04-02&days=4&topic=t", "date count"))
        .containsExactly("2024-03-30 1", "2024-03-31 2", "2024-04-01 1", "2024-04-02 0");
    assertThat(fixture.selectItemFields("boards", "board first last"))
        .contains("cut 2024-03-30 2024-04-01");
  }

  @Test
  void rollupRanksBySumOverDays() {
    fixture.sendAccepted(
        """
        {type:'click', topic:'a', count:5, time:'2019-10-20'}
        {type:'click', topic:'b', count:5, time:'2019-10-21'}
        {type:'click', topic:'c', count:5, time:'2019-10-22'}
        """
            + ScenarioFixture.formatEach(
                "{type:'click', topic:'steady', count:2, time:'2019-10-%s'}", 20, 21, 22));
    assertThat(fixture.selectItemFields("boards/topics?date=2019-10-22", "topic"))
        .containsExactly("c", "steady");
    assertThat(fixture.selectItemFields("boards/topics?date=2019-10-22&days=3", "rank topic count"))
        .containsExactly("1 steady 6", "2 c 5", "3 b 5", "4 a 5");
    assertThat(fixture.selectFields("boards/topics/topics/a?date=2019-10-22", "rank count"))
        .isEqualTo("null 0");
  }

  @Test
  void eventIdIsScopedByTypeKeyAndBoard() {
    fixture.sendAccepted(
        """
        {type:'click', id:1, board:'ids', topic:'a', time:'2019-01-01'}
        {type:'click', id:'1', board:'ids', topic:'a', count:9, time:'2019-01-02'}
        {type:'click', id:1, board:'ids', topic:'b', time:'2019-01-01'}
        {type:'click', id:1, board:'other', topic:'a', time:'2019-01-01'}
        {type:'count', id:1, counter:'a'}
        {type:'count', counter:'a'}
        {type:'count', counter:'a'}
        """);
    assertThat(fixture.selectItemFields("boards/ids?date=2019-01-02&days=2", "topic count"))
        .containsExactly("b 1", "a 1");
    assertThat(fixture.selectItemFields("boards/other?date=2019-01-01", "topic count"))
        .containsExactly("a 1");
    assertThat(fixture.selectFields("counters/a", "value")).isEqualTo("3");
  }

  @Test
  void counterIsExactTo64BitsAndRejectedIdIsReusable() {
    assertThat(
            fixture.sendAndGetRejections(
                """
                {type:'count', counter:'top', by:9223372036854775806}
                {type:'count', counter:'top', by:2, id:'two'}
                {type:'count', counter:'top', by:-1}
                {type:'count', counter:'top', by:2, id:'two'}
                {type:'count', counter:'bottom', by:-9223372036854775808}
                {type:'count', counter:'bottom', by:-1}
                """))
        .containsExactly("1 out_of_range", "5 out_of_range");
    assertThat(fixture.selectFields("counters/top", "value")).isEqualTo("9223372036854775807");
    assertThat(fixture.selectFields("counters/bottom", "value")).isEqualTo("-9223372036854775808");
  }
}
