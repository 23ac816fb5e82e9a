package dev.fanfare.client.paging;

import com.fasterxml.jackson.core.type.TypeReference;
import dev.fanfare.client.http.HttpTransport;
import dev.fanfare.client.http.Resource;
import java.util.Collections;
import java.util.Iterator;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * An immutable request for a list. Creating it sends nothing.
 *
 * @param <T> the type of an item
 * @param <P> the type of a page
 */
public final class Pager<T, P extends ResultPage<T>> {
  private final HttpTransport transport;
  private final Resource resource;
  private final TypeReference<P> pageType;

  public Pager(HttpTransport transport, Resource resource, TypeReference<P> pageType) {
    this.transport = transport;
    this.resource = resource;
    this.pageType = pageType;
  }

  /** Returns a pager that requests {@code pageSize} items per page: 1 to 1,000, by default 25. */
  public Pager<T, P> withPageSize(int pageSize) {
    return new Pager<>(
        transport, resource.withoutParameter("limit").withParameter("limit", pageSize), pageType);
  }

  /** Fetches the first page. */
  public P fetchPage() {
    return fetchResource(resource);
  }

  /** Fetches the page {@code pageNumber}, from 1. It must start within the first 10,000 items. */
  public P fetchPage(int pageNumber) {
    return fetchResource(resource.withParameter("page", pageNumber));
  }

  /** Fetches the page at {@code cursor}, which is a page's {@code next}, or null for the first. */
  public P fetchPage(@Nullable String cursor) {
    // `around` selects only the first page.
    return cursor == null
        ? fetchPage()
        : fetchResource(resource.withoutParameter("around").withParameter("cursor", cursor));
  }

  /**
   * Returns all items. A page is fetched when its first item is consumed; nothing needs closing.
   */
  public Stream<T> stream() {
    return StreamSupport.stream(new PageSpliterator(), false);
  }

  private P fetchResource(Resource pageResource) {
    return transport.sendGet(pageResource).requireSuccess().parseBody(pageType);
  }

  private final class PageSpliterator extends Spliterators.AbstractSpliterator<T> {
    private Iterator<T> items = Collections.emptyIterator();
    private @Nullable String cursor;
    private boolean hasNextPage = true;

    PageSpliterator() {
      super(Long.MAX_VALUE, Spliterator.ORDERED | Spliterator.NONNULL);
    }

    @Override
    public boolean tryAdvance(Consumer<? super T> itemHandler) {
      // An empty page may have a next page.
      while (!items.hasNext() && hasNextPage) {
        P page = fetchPage(cursor);
        items = page.items().iterator();
        cursor = page.next();
        hasNextPage = cursor != null;
      }
      if (!items.hasNext()) {
        return false;
      }
      itemHandler.accept(items.next());
      return true;
    }
  }
}
