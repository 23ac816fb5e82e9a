package dev.fanfare.client.counters;

import com.fasterxml.jackson.core.type.TypeReference;
import dev.fanfare.client.http.HttpTransport;
import dev.fanfare.client.http.Resource;
import dev.fanfare.client.paging.ItemPage;
import dev.fanfare.client.paging.Pager;

/** Reads counters. */
public final class CounterReads {
  private final HttpTransport transport;

  public CounterReads(HttpTransport transport) {
    this.transport = transport;
  }

  /** Lists the counters by name. */
  public Pager<CounterView, ItemPage<CounterView>> listCounters() {
    return new Pager<>(
        transport, Resource.of("counters"), new TypeReference<ItemPage<CounterView>>() {});
  }

  /** Returns {@code counter}, whose value is 0 if it is unknown. */
  public CounterView getCounter(String counter) {
    return transport.getValue(Resource.of("counters", counter), CounterView.class);
  }
}
