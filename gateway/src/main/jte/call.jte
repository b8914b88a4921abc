@import dev.plangate.approval.Choice
@import dev.plangate.approval.QueueItem
@param Frame frame
@param QueueItem.HeldCall held
@param boolean alone
!{var call = held.call(); var prompt = call.prompt(); var answers = Cards.answers(held);}
<article class="card request" data-id="${call.id()}" tabindex="-1" aria-labelledby="title-${call.id()}">
  <header>
    <p class="kind">One action</p>
    @template.tier(tier = prompt.consequence())
    <h2 id="title-${call.id()}">@template.text(value = prompt.agent()) <span class="quiet">wants to use</span> @template.text(value = prompt.tool())</h2>
    <p class="facts">
      <span>@template.icon(name = "server") On @template.text(value = prompt.server())</span>
      @if(prompt.run() != null)
        <span>@template.icon(name = "run") Run <q>@template.text(value = prompt.run())</q></span>
      @endif
      <span>@template.icon(name = "clock") Expires @template.time(frame = frame, moment = call.expires())</span>
      @if(frame.seesEverything())
        <span>@template.icon(name = "search") <a href="${frame.root()}audit?id=${call.id()}">Its records</a></span>
      @endif
    </p>
  </header>

  <section>
    <h3>Exactly what it will send</h3>
    !{var arguments = Cards.arguments(call);}
    @if(call.arguments() == null && alone)
      @template.callout(content = @`This cannot be shown, because the gateway's signing key has changed. Deny it, and let the agent ask again.`)
    @elseif(call.arguments() == null)
      @template.callout(content = @`There is no room to show this here. <a href="${frame.root()}approvals/${call.id()}">Open it on its own page</a> to read it.`)
    @elseif(arguments.isEmpty())
      <p class="quiet">Nothing but the tool's name.</p>
    @else
      @template.values(values = arguments)
    @endif
  </section>

  <div class="columns">
    <section>
      <h3>Why you are asked</h3>
      <p>${Words.whyAsked(prompt)}</p>
      <ul class="reasons">
        @for(var reason : prompt.reasons())
          <li>@template.text(value = reason.message())</li>
        @endfor
      </ul>
    </section>
    <section>
      <h3>How far a yes reaches</h3>
      <p>Approving once allows this one call. If the agent has stopped waiting, tell it to try again after you answer.</p>
      <p class="quiet small">${prompt.sessionReach()}</p>
    </section>
  </div>

  <div class="decision">
    @if(answers.isEmpty())
      <p class="quiet">You can see this request, but someone else must answer it.</p>
    @else
      <form class="stack" method="post" action="${frame.root()}approvals/${call.id()}" data-answers>
        @template.csrf(frame = frame)
        @template.note(id = call.id())
        <div class="buttons">
          @if(answers.contains(Choice.ONCE))
            <button class="primary" name="answer" value="once" data-done="Approved once.">@template.icon(name = "check") Approve once</button>
          @endif
          @if(answers.contains(Choice.SESSION))
            <button name="answer" value="session" data-done="Approved for the session.">Approve for session</button>
          @endif
          <button class="danger" name="answer" value="deny" data-done="Denied. The call will not run.">Deny</button>
        </div>
      </form>
    @endif
    <p class="outcome" role="status" tabindex="-1"></p>
  </div>
</article>
