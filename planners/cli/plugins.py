"""The command that lists the plug-ins."""

from planners.cli.output import FAILURE, SUCCESS, complain, say


def plugins() -> int:
    """List the planners, samplers, costs, gaits and repairs, and check the installed ones."""
    from planners.extensions.registry import installed
    from planners.plugins.listing import BUILT_IN, trouble_of

    troubles = {plugin: trouble_of(plugin) for plugin in installed()}
    for kind, names in BUILT_IN.items():
        say(f"mannequin.{kind}s")
        say(f"  built in: {', '.join(names) or 'Stage III, which needs no name'}")
        for plugin, trouble in troubles.items():
            if plugin.kind == kind:
                source = f"{plugin.distribution} {plugin.version}, {plugin.target}"
                say(f"  {plugin.name}: {source}" + " (cannot be used)" * bool(trouble))
    if not troubles:
        say("no plug-in is installed")
    for trouble in filter(None, dict.fromkeys(troubles.values())):
        complain(f"error: {trouble}")
    return FAILURE if any(troubles.values()) else SUCCESS
