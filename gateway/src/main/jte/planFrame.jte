@import dev.plangate.approval.Permissions
@import dev.plangate.approval.PlanView
@import dev.plangate.store.PlanStatus
@import gg.jte.Content
@param Frame frame
@param PlanView plan
@param boolean onReport
@param Content content
!{var stored = plan.stored(); var ruling = stored.ruling(); boolean wasApproved = stored.state() == PlanStatus.APPROVED;}
@template.layout(frame = frame, title = onReport ? "Granted and used" : "Plan", content = @`
  <a class="back" href="${frame.root()}plans">@template.icon(name = "back") Plans</a>
  <header class="page-heading">
    <div class="stack tight">
      <div class="row">
        <h1>@template.text(value = stored.run().agent())’s task</h1>
        @template.look(look = PlanWords.of(plan.status()))
      </div>
      <div class="facts">
        @if(stored.run().label() != null)
          <span>@template.icon(name = "run") Run <q>@template.text(value = stored.run().label())</q></span>
        @endif
        @if(ruling == null)
          <span>@template.icon(name = "clock") Proposed @template.time(frame = frame, moment = stored.created())</span>
        @elseif(ruling.person() == null)
          <span>@template.icon(name = "shield-check") Approved by your rules, with no person, @template.time(frame = frame, moment = ruling.time())</span>
        @else
          <span>@template.icon(name = "person") ${wasApproved ? "Approved" : "Denied"} by @template.text(value = ruling.person()) @template.time(frame = frame, moment = ruling.time())</span>
        @endif
        @if(stored.revokedBy() != null)
          <span>@template.icon(name = "lock") Revoked by @template.text(value = stored.revokedBy())</span>
        @elseif(wasApproved)
          <span>@template.icon(name = "clock") ${plan.status() == PlanStatus.APPROVED ? "Ends" : "Ended"} @template.time(frame = frame, moment = stored.expires())</span>
        @endif
        @if(frame.seesEverything())
          <span>@template.icon(name = "search") <a href="${frame.root()}audit?plan=${plan.id()}">Its calls and records</a></span>
        @endif
      </div>
    </div>
    @if(plan.status() == PlanStatus.APPROVED && Permissions.mayRevoke(frame.person(), plan.summary()))
      <form method="post" action="${frame.root()}plans/${plan.id()}/revoke">
        @template.csrf(frame = frame)
        <button class="danger">Revoke plan</button>
      </form>
    @endif
  </header>
  @if(ruling != null && ruling.note() != null)
    @template.callout(tone = "neutral", icon = "person", content = @`Their note: @template.text(value = ruling.note())`)
  @endif
  @if(wasApproved)
    <nav class="tabs" aria-label="This plan">
      <a href="${frame.root()}plans/${plan.id()}" aria-current="${onReport ? null : "page"}">Progress and card</a>
      <a href="${frame.root()}plans/${plan.id()}/report" aria-current="${onReport ? "page" : null}">Granted and used</a>
    </nav>
  @endif
  ${content}
  <p class="quiet small">Id <code>${plan.id()}</code></p>
`)
