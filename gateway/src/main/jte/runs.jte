@import dev.plangate.approval.Runs
@import dev.plangate.store.StoredRun
@import java.util.List
@import java.util.function.Predicate
@param Frame frame
@param List<StoredRun> runs
@param Predicate<StoredRun> mayEnd
@template.layout(frame = frame, title = "Runs", wide = true, content = @`
  @template.heading(title = "Runs", lead = "A run is one agent's piece of work. Ending it takes back everything that was approved for it.")
  @if(runs.isEmpty())
    @template.empty(icon = "run", title = "No agent is at work", text = "A run appears here as soon as an agent connects.")
  @else
    <table class="table">
      <thead>
        <tr><th>Agent</th><th>Last active</th><th>Sessions</th><th>Plans and approvals</th><th><span class="unseen">Actions</span></th></tr>
      </thead>
      <tbody>
        @for(StoredRun run : runs)
          <tr>
            <th scope="row">
              @if(frame.seesEverything())
                <a href="${frame.root()}audit?agent=${Words.inLink(run.ref().agent())}&amp;run=${run.ref().label() == null ? "" : Words.inLink(run.ref().label())}">@template.text(value = run.ref().agent())<span class="unseen"> in the audit log</span></a>
              @else
                @template.text(value = run.ref().agent())
              @endif
              @if(run.ref().label() != null)
                <p class="quiet small">@template.text(value = run.ref().label())</p>
              @endif
            </th>
            <td data-label="Last active">@template.time(frame = frame, moment = run.lastSeen())</td>
            <td data-label="Sessions">${run.sessions() == 0 ? "None open" : run.sessions() + " open"}</td>
            <td data-label="Holds">
              <p class="row">
                @if(run.plans() > 0)
                  <a href="${frame.root()}plans?agent=${Words.inLink(run.ref().agent())}">${Words.count(run.plans(), "plan")}</a>
                @endif
                @if(run.sessionApprovals() > 0)
                  <a href="${frame.root()}session-approvals">${Words.count(run.sessionApprovals(), "session approval")}</a>
                @endif
                @if(run.plans() + run.sessionApprovals() == 0)
                  <span class="quiet">None</span>
                @endif
              </p>
            </td>
            <td class="actions">
              @if(mayEnd.test(run))
                <a class="button small danger" href="${frame.root()}runs/${run.id()}/end">End run<span class="unseen"> of @template.text(value = run.ref().agent())</span></a>
              @endif
            </td>
          </tr>
        @endfor
      </tbody>
    </table>
    @if(runs.size() == Runs.MOST_LISTED)
      <p class="quiet small">These are the ${Words.count(runs.size(), "run")} that were active last.</p>
    @endif
  @endif
`)
