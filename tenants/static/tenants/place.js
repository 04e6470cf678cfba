// Offer the browser's time zone and locale for a new organisation. They stay in view, to be checked and changed.
{
  const zone = document.querySelector("select[name=time_zone]");
  const offer = (select, wanted) => {
    select.value = [...select.options].some((option) => option.value === wanted) ? wanted : "";
  };
  // A form that comes back refused already holds what its sender chose.
  if (zone && !zone.value) {
    const locale = zone.form.elements.locale;
    const canonical = (timeZone) => {
      try {
        return new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone;
      } catch {
        return null;
      }
    };
    // Some browsers give a zone its old name, such as Asia/Calcutta, which the server may not list.
    const own = canonical(undefined);
    offer(zone, own);
    if (!zone.value) offer(zone, [...zone.options].find((option) => canonical(option.value) === own)?.value);
    // A language with no country says nothing of the order of day and month.
    const { language, region } = new Intl.Locale(navigator.language);
    if (!locale.value) offer(locale, `${language}-${region}`);
  }
}
