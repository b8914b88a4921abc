@import dev.plangate.approval.Choice
@import dev.plangate.approval.QueueItem
@import dev.plangate.document.SafeText
@import dev.plangate.document.WireNames
@param Frame frame
@param QueueItem.OfferedTool offered
@param boolean alone
!{var entry = offered.entry(); var tool = entry.tool(); var consequence = tool.contract().consequence();}
<details class="card" data-id="${entry.id()}" open="${alone}">
  <summary>
    <h2><bdi>${SafeText.visible(tool.name())}</bdi> <span class="quiet">on</span> <bdi>${SafeText.visible(tool.server())}</bdi></h2>
    <span class="quiet state">${Words.of(entry.status())}</span>
    <span class="badge ${WireNames.of(consequence)}">${Words.of(consequence)}</span>
  </summary>
  @template.values(values = Cards.definition(entry))
  @for(String note : tool.schema().notes())
    <p>Schema: <bdi>${SafeText.visible(note)}</bdi></p>
  @endfor
  <p class="quiet">Your answer holds for this version only (<code>${tool.definition().digest()}</code>). If the server changes the tool, it waits here again.</p>
  <div class="decision">
    @if(offered.answers().isEmpty())
      <p class="quiet">Only an admin can approve a tool.</p>
    @else
      <form method="post" action="${frame.root()}approvals/${entry.id()}">
        <input type="hidden" name="csrf" value="${frame.csrfToken()}">
        <div class="buttons">
          @if(offered.answers().contains(Choice.APPROVE))
            <button class="primary" name="answer" value="approve" data-done="Approved.">Approve tool</button>
          @endif
          @if(offered.answers().contains(Choice.DENY))
            <button class="deny" name="answer" value="deny" data-done="Denied.">Deny</button>
          @endif
        </div>
      </form>
    @endif
    <p class="outcome" role="status" tabindex="-1"></p>
  </div>
</details>
