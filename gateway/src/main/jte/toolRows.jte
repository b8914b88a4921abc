@import dev.plangate.catalog.Inventory
@import dev.plangate.catalog.ToolStatus
@import dev.plangate.contract.Consequence
@import java.util.List
@import java.util.Objects
@param Frame frame
@param List<Inventory.Item> tools
@param Consequence heldAt = null
<div class="tool-rows">
  @for(Inventory.Item item : tools.subList(0, Math.min(tools.size(), Cards.MOST_TOOL_ROWS)))
    !{var tool = item.entry().tool(); var contract = item.contract();}
    <details>
      <summary>
        @template.icon(name = "chevron")
        <span class="title">@template.text(value = tool.name()) <span class="quiet">on @template.text(value = tool.server())</span></span>
        @if(item.status() != ToolStatus.APPROVED)
          @template.badge(label = item.status() == ToolStatus.DENIED ? "Denied" : "Not approved", icon = "lock")
        @endif
        <span class="quiet small">${ContractEntry.origin(contract.sourceOf("consequence"))}</span>
        @template.tier(tier = Objects.requireNonNullElse(heldAt, contract.consequence()))
      </summary>
      <div class="stack tight">
        @for(String note : contract.notes())
          <p class="quiet">@template.text(value = note)</p>
        @endfor
        <dl class="contract">
          @for(ContractEntry entry : ContractEntry.of(contract))
            <div>
              <dt>@template.text(value = entry.key())</dt>
              <dd><code>@template.text(value = entry.value())</code></dd>
              <dd class="quiet small">${ContractEntry.origin(entry.source())}</dd>
            </div>
          @endfor
        </dl>
        @if(frame.seesEverything())
          <p class="small"><a href="${PinWords.versionsLink(frame, tool.server(), tool.name())}">Findings and versions</a></p>
        @endif
      </div>
    </details>
  @endfor
</div>
@if(tools.size() > Cards.MOST_TOOL_ROWS)
  <p class="quiet small">These are the first ${Cards.MOST_TOOL_ROWS} of ${tools.size()}. <code>plangate tools list</code> prints them all.</p>
@endif
