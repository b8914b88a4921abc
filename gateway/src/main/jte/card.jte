@import dev.plangate.approval.QueueItem
@import java.time.Instant
@param Frame frame
@param QueueItem item
@param Instant now
@param boolean alone = false
@if(item instanceof QueueItem.HeldCall held)
  @template.call(frame = frame, held = held, now = now, alone = alone)
@elseif(item instanceof QueueItem.OfferedTool offered)
  @template.tool(frame = frame, offered = offered, alone = alone)
@endif
