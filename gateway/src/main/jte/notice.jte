@import dev.plangate.document.SafeText
@param Frame frame
@param String title
@param String message
@template.layout(frame = frame, title = title, content = @`
  <div class="card narrow">
    <h1>${title}</h1>
    <p>${SafeText.visible(message)}</p>
    <p><a href="${frame.root()}">See everything that is waiting</a></p>
  </div>
`)
