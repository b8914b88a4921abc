@param Look look
@template.badge(label = look.label(), tone = look.tone(), icon = look.icon())
