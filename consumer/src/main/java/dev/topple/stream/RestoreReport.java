package dev.topple.stream;

import dev.topple.kafka.Layout;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.processor.StateRestoreListener;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Says how much of the changelog an instance had to read before it could take an estate on. */
final class RestoreReport implements StateRestoreListener {
    private static final Logger LOG = LoggerFactory.getLogger(RestoreReport.class);

    private final Layout layout;
    private final Counter restored;

    RestoreReport(Layout layout, MeterRegistry registry) {
        this.layout = layout;
        restored = Counter.builder("topple.restored.records")
                .description("Changelog records read to bring a local graph up to date")
                .register(registry);
    }

    @Override
    public void onRestoreStart(TopicPartition changelog, String store, long from, long to) {}

    @Override
    public void onBatchRestored(TopicPartition changelog, String store, long offset, long records) {
        restored.increment((double) records);
    }

    @Override
    public void onRestoreEnd(TopicPartition changelog, String store, long records) {
        if (records > 0) {
            LOG.info(
                    "Restored {} changelog records of the estate '{}'.", records, layout.estate(changelog.partition()));
        }
    }
}
