@import gg.jte.Content
@param Frame frame
@param String title
@param Content content
<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>${title} · plangate</title>
  <link rel="icon" href="${frame.root()}assets/icon.svg">
  <link rel="stylesheet" href="${frame.root()}assets/console.css">
  @if(frame.person() != null)
    <script type="module" src="${frame.root()}assets/console.js"></script>
  @endif
</head>
<body>
  <header class="bar">
    <a class="brand" href="${frame.root()}"><img src="${frame.root()}assets/icon.svg" alt="" width="22" height="22">plangate</a>
    @if(frame.person() != null)
      <form method="post" action="${frame.root()}logout">
        <input type="hidden" name="csrf" value="${frame.csrfToken()}">
        <span class="quiet">${frame.person()}</span>
        <button class="plain">Sign out</button>
      </form>
    @endif
  </header>
  <main>${content}</main>
</body>
</html>
