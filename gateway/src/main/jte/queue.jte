@import dev.plangate.approval.QueueItem
@import java.time.Instant
@import java.util.List
@param Frame frame
@param List<QueueItem> calls
@param List<QueueItem> tools
@param Instant now
@template.layout(frame = frame, title = "Approvals", content = @`
  <div id="queue" data-most="${Html.MOST_SHOWN}">
    <section data-kind="call">
      <h1>Requests from agents</h1>
      <p class="empty">Nothing is waiting for you. New requests appear here by themselves.</p>
      @template.cards(frame = frame, items = calls, now = now)
    </section>
    <section data-kind="tool">
      <h1>Tools to review</h1>
      <p class="quiet">Agents cannot use a new or changed tool until an admin approves it.</p>
      @template.cards(frame = frame, items = tools, now = now)
    </section>
  </div>
  <div class="floating" role="status">
    <button id="arrivals" class="primary" hidden></button>
    <p id="trouble" class="warning" hidden></p>
  </div>
`)
