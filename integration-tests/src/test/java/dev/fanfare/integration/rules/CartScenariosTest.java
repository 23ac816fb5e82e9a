package dev.fanfare.integration.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class CartScenariosTest {
  @RegisterExtension static final ScenarioFixture fixture = new ScenarioFixture(Map.of());

  @Test
  void eventsApplyInLogOrderAndZeroQuantityRemovesLine() {
    fixture.sendAccepted(
        """
        {type:'cart.add', user:'ana', item:'old', time:9}
        {type:'cart.clear', user:'ana', time:1}
        {type:'cart.add', user:'ana', item:'tea', quantity:2, id:'retried'}
        {type:'cart.add', user:'ana', item:'tea', quantity:2, id:'retried'}
        {type:'cart.set', user:'ana', item:'jam', quantity:5}
        {type:'cart.add', user:'ana', item:'jam', quantity:-9}
        {type:'cart.add', user:'ana', item:'jam'}
        {type:'cart.add', user:'ana', item:'egg'}
        {type:'cart.remove', user:'ana', item:'egg'}
        """);
    assertThat(fixture.selectItemFields("users/ana/cart", "item quantity"))
        .containsExactly("jam 1", "tea 2");
    assertThat(fixture.selectFields("users/ana/cart", "lines quantity")).isEqualTo("2 3");
  }

  @Test
  void listsNonEmptyCartsByLatestEventTime() {
    fixture.sendAccepted(
        """
        {type:'cart.add', user:'late', item:'tea', quantity:2, time:'1950-01-03'}
        {type:'cart.add', user:'late', item:'jam', time:'1950-01-01'}
        {type:'cart.add', user:'early', item:'tea', time:'1950-01-02'}
        {type:'cart.add', user:'emptied', item:'tea', time:'1950-01-01'}
        {type:'cart.clear', user:'emptied', time:'1950-01-02'}
        {type:'cart.clear', user:'refilled', time:'1950-01-04'}
        {type:'cart.add', user:'refilled', item:'tea', time:'1950-01-01'}
        {type:'cart.add', user:'banned', item:'tea', time:'1950-01-01'}
        {type:'user.ban', user:'banned'}
        """);
    assertThat(
            fixture.selectItemFields(
                "carts?updated_before=1950-01-04", "user updated lines quantity"))
        .containsExactly("early 1950-01-02T00:00:00Z 1 1", "late 1950-01-03T00:00:00Z 2 3");
    assertThat(
            fixture.selectItemFields(
                "carts?updated_before=1950-01-04T01:00:00.001%2B01:00", "user"))
        .containsExactly("early", "late", "refilled");
    assertThat(fixture.selectFields("users/emptied/cart", "lines updated"))
        .isEqualTo("0 1950-01-02T00:00:00Z");
    assertThat(fixture.selectFields("users/unknown/cart", "updated")).isEqualTo("null");
    assertThat(
            fixture
                .getPipeline()
                .getClient()
                .get("/v1/carts?updated_before=soon")
                .getProblemDetail())
        .startsWith("\"updated_before\" must be a time");
  }

  @Test
  void enforcesLineAndQuantityLimits() {
    Object[] items = IntStream.rangeClosed(1, 1000).boxed().toArray();
    fixture.sendAccepted(
        ScenarioFixture.formatEach("{type:'cart.add', user:'bo', item:%s}", items));
    assertThat(
            fixture.sendAndGetRejections(
                """
                {type:'cart.add', user:'bo', item:1001}
                {type:'cart.set', user:'bo', item:1, quantity:1000000000}
                {type:'cart.add', user:'bo', item:1}
                {type:'cart.remove', user:'bo', item:2}
                {type:'cart.add', user:'bo', item:1001}
                """))
        .containsExactly("0 out_of_range", "2 out_of_range");
    assertThat(fixture.selectFields("users/bo/cart", "lines quantity"))
        .isEqualTo("1000 1000000999");
  }
}
