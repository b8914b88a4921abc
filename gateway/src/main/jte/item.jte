@import dev.plangate.approval.QueueItem
@import java.time.Instant
@param Frame frame
@param QueueItem item
@param Instant now
@template.layout(frame = frame, title = "Approval", content = @`
  <h1>Your decision</h1>
  @template.card(frame = frame, item = item, now = now, alone = true)
  <p><a href="${frame.root()}">See everything that is waiting</a></p>
`)
