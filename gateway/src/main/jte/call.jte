@import dev.plangate.approval.Choice
@import dev.plangate.approval.QueueItem
@import dev.plangate.document.SafeText
@import dev.plangate.document.WireNames
@import java.time.Instant
@param Frame frame
@param QueueItem.HeldCall held
@param Instant now
@param boolean alone
!{var call = held.call(); var prompt = call.prompt(); var answers = Cards.answers(held);}
<article class="card" data-id="${call.id()}" tabindex="-1" aria-labelledby="title-${call.id()}">
  <header>
    <h2 id="title-${call.id()}"><bdi>${SafeText.visible(prompt.agent())}</bdi> <span class="quiet">wants to use</span> <bdi>${SafeText.visible(prompt.tool())}</bdi></h2>
    <span class="badge ${WireNames.of(prompt.consequence())}">${Words.of(prompt.consequence())}</span>
  </header>
  <p class="quiet facts">
    <span>On <bdi>${SafeText.visible(prompt.server())}</bdi></span>
    @if(prompt.run() != null)
      <span>Run <bdi>${SafeText.visible(prompt.run())}</bdi></span>
    @endif
    <span>Expires <time datetime="${call.expires().toString()}">${Words.timeLeft(now, call.expires())}</time></span>
  </p>

  <h3>Exactly what it will send</h3>
  !{var arguments = Cards.arguments(call);}
  @if(call.arguments() == null && alone)
    <p class="warning">This cannot be shown, because the gateway's signing key has changed. Deny it, and let the agent ask again.</p>
  @elseif(call.arguments() == null)
    <p class="warning">There is no room to show this here. <a href="${frame.root()}approvals/${call.id()}">Open it on its own page</a> to read it.</p>
  @elseif(arguments.isEmpty())
    <p class="quiet">Nothing but the tool's name.</p>
  @else
    @template.values(values = arguments)
  @endif

  <h3>Why you are asked</h3>
  <p class="lead">${Words.whyAsked(prompt)}</p>
  <ul class="quiet reasons">
    @for(var reason : prompt.reasons())
      <li>${SafeText.visible(reason.message())}</li>
    @endfor
  </ul>

  <h3>How far a yes reaches</h3>
  <p>Approving once allows this one call. ${prompt.sessionReach()}</p>

  <div class="decision">
    @if(answers.isEmpty())
      <p class="quiet">You can see this request, but someone else must answer it.</p>
    @else
      <form method="post" action="${frame.root()}approvals/${call.id()}">
        <input type="hidden" name="csrf" value="${frame.csrfToken()}">
        <label for="note-${call.id()}">Note <span class="quiet">(optional; the agent reads it if you deny)</span></label>
        <%-- Not an input: Enter in one would press the first button. --%>
        <textarea id="note-${call.id()}" name="note" rows="2" maxlength="1000"></textarea>
        <div class="buttons">
          @if(answers.contains(Choice.ONCE))
            <button class="primary" name="answer" value="once" data-done="Approved once.">Approve once</button>
          @endif
          @if(answers.contains(Choice.SESSION))
            <button name="answer" value="session" data-done="Approved for the session.">Approve for session</button>
          @endif
          <button class="deny" name="answer" value="deny" data-done="Denied. The call will not run.">Deny</button>
        </div>
      </form>
    @endif
    <p class="outcome" role="status" tabindex="-1"></p>
  </div>
</article>
