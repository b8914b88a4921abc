@import dev.plangate.approval.QueueItem
@import java.time.Instant
@import java.util.List
@param Frame frame
@param List<QueueItem> items
@param Instant now
<div class="cards">
  @for(QueueItem item : items.subList(0, Math.min(items.size(), Html.MOST_SHOWN)))
    @template.card(frame = frame, item = item, now = now)
  @endfor
</div>
<p class="more quiet ${items.size() <= Html.MOST_SHOWN ? "none" : ""}">More are waiting, and appear as these are answered.</p>
