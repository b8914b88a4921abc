@param Frame frame
@param String next
@param String error
@template.layout(frame = frame, title = "Sign in", content = @`
  <form class="card narrow" method="post" action="${frame.root()}login">
    <h1>Sign in</h1>
    <p class="quiet">See what your agents are asking to do, and answer them.</p>
    @if(!error.isEmpty())
      <p class="warning" role="alert">${error}</p>
    @endif
    <input type="hidden" name="next" value="${next}">
    <label for="key">Your key</label>
    <input id="key" name="key" type="password" autocomplete="current-password" required autofocus>
    <button class="primary">Sign in</button>
  </form>
`)
