package dev.fanfare.integration.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfare.events.Setting;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Tests groups, the filters of rankings, lookups by id and the logarithmic score. */
class RankingScenariosTest {
  @RegisterExtension
  static final ScenarioFixture fixture =
      new ScenarioFixture(Map.of(Setting.SCORE_FORMULA, "log", Setting.ZONE, "Asia/Shanghai"));

  @Test
  void latestEditReplacesAllGroups() {
    fixture.sendAccepted(
        """
        {type:'post.edit', post:'moved', groups:['m3', 'm2'], time:30}
        {type:'post', post:'moved', user:'ana', group:'m1', groups:['m2'], time:10}
        {type:'post.edit', post:'moved', groups:['m4'], time:20}
        {type:'post', post:'kept', user:'ana', group:'m2', groups:['m1', 'm2', 'm1'], time:11}
        {type:'post', post:'cleared', user:'ana', group:'m1', time:12}
        {type:'post.edit', post:'cleared', groups:[], time:20}
        """);
    assertThat(fixture.selectItemFields("posts?group=m2", "id group groups"))
        .containsExactly("kept m2 ['m2','m1']", "moved m3 ['m3','m2']");
    assertThat(fixture.selectItemFields("posts?group=m1", "id")).containsExactly("kept");
    assertThat(fixture.selectItemFields("posts?group=m4", "id")).isEmpty();
    assertThat(fixture.selectFields("posts/cleared", "group groups")).isEqualTo("null []");
  }

  @Test
  void duplicateIsComparedWithGroupsAsFirstSent() {
    fixture.sendAccepted(
        """
        {type:'post', post:'one', user:'ana', group:'d1'}
        {type:'post', post:'list', user:'ana', groups:['d1']}
        {type:'post.edit', post:'one', groups:['d2']}
        {type:'post.edit', post:'one', groups:['d3']}
        {type:'post.edit', post:'list', groups:['d2']}
        """);
    assertThat(
            fixture.sendAndGetRejections(
                """
        {type:'post', post:'one', user:'ana', group:'d1'}
        {type:'post', post:'list', user:'ana', groups:['d1']}
        {type:'post', post:'one', user:'ana', group:'d3'}
        {type:'post', post:'list', user:'ana', group:'d1'}
        {type:'post', post:'list', user:'ana', groups:['d2']}
        """))
        .containsExactly("2 post_exists", "3 post_exists", "4 post_exists");
  }

  @Test
  void invalidGroupsAndReferencesAreRejected() {
    assertThat(
            fixture.sendAndGetRejections(
                """
        {type:'post', post:'max', user:'ana', group:'0', groups:[1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16]}
        {type:'post.edit', post:'max', groups:[0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16]}
        {type:'post', post:'bad', user:'ana', groups:['']}
        {type:'post', post:'bad', user:'ana', reply_to:'bad'}
        {type:'post', post:'bad', user:'ana', repost_of:'bad'}
        {type:'post', post:'bad', user:'ana', reply_to:'a', repost_of:'b'}
        """))
        .containsExactly(
            "1 invalid_field",
            "2 invalid_field",
            "3 invalid_field",
            "4 invalid_field",
            "5 invalid_field");
  }

  @Test
  void tagIsNormalizedAndFollowsEditsAndDeletes() {
    fixture.sendAccepted(
        """
        {type:'post', post:'t1', user:'ana', title:'#Tea', group:'drinks', time:1}
        {type:'post', post:'t2', user:'ana', title:'#tea', time:2}
        {type:'post', post:'t3', user:'ana', title:'#tea', time:3}
        {type:'post', post:'t4', user:'ana', title:'#jam', time:4}
        {type:'post', post:'t5', user:'ana', title:'#tea', reply_to:'t1', time:5}
        {type:'post.edit', post:'t2', title:'#jam'}
        {type:'post.delete', post:'t3'}
        {type:'post.edit', post:'t4', content:'#tea'}
        """);
    assertThat(fixture.selectItemFields("posts?tag=TEA", "id")).containsExactly("t4", "t1");
    assertThat(fixture.selectItemFields("posts?tag=tea&group=drinks", "id")).containsExactly("t1");
  }

  @Test
  void timeRangeIsHalfOpenAndInTheNamespaceZone() {
    fixture.sendAccepted(
        """
        {type:'post', post:'w1', user:'ana', time:'2020-05-01T15:59:59.999Z'}
        {type:'post', post:'w2', user:'ana', time:'2020-05-01T16:00:00Z'}
        {type:'post', post:'w3', user:'ana', time:'2020-05-02T16:00:00Z'}
        """);
    assertThat(fixture.selectItemFields("posts?since=2020-05-02&until=2020-05-03", "id"))
        .containsExactly("w2");
    assertThat(fixture.selectItemFields("posts?since=2020-05-03&until=2020-05-02", "id")).isEmpty();
    assertThat(fixture.selectItemFields("posts?since=9999-01-01", "id")).isEmpty();
    assertThat(fixture.fetchStatusCode("posts?since=yesterday")).isEqualTo(400);
  }

  @Test
  void lookupReturnsAllRequestedPostsInOrder() {
    List<String> ids = IntStream.range(0, 100).mapToObj(index -> "i" + index * 37 % 100).toList();
    fixture.sendAccepted(
        ScenarioFixture.formatEach("{type:'post', post:'%s', user:'ida'}", ids.toArray()));
    String route = "posts?id=" + String.join("&id=", ids);
    assertThat(fixture.selectItemFields(route, "id")).isEqualTo(ids);
    assertThat(fixture.selectItemFields("posts?id=i2&id=absent&id=i1&id=i2", "id"))
        .containsExactly("i2", "i1");
    assertThat(fixture.fetchStatusCode(route + "&id=i0")).isEqualTo(400);
    assertThat(fixture.fetchStatusCode("posts?id=i1&sort=top")).isEqualTo(400);
  }

  @Test
  void logScoreAddsPointsForEachPowerOfTen() {
    fixture.sendAccepted(
        """
        {type:'post', post:'s1', user:'ana', group:'log', time:100000.9, up:100}
        {type:'post', post:'s2', user:'ana', group:'log', time:100000, up:2}
        {type:'post', post:'s3', user:'ana', group:'log', time:100001, down:1}
        {type:'post', post:'s4', user:'ana', group:'log', time:100000, up:0}
        {type:'post', post:'s5', user:'ana', group:'log', time:100000, down:10}
        """);
    assertThat(fixture.selectItemFields("posts?group=log", "id score"))
        .containsExactly("s1 190000", "s2 113546", "s3 100001", "s4 100000", "s5 55000");
  }
}
