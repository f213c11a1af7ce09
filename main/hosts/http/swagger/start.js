const token = new URLSearchParams(location.hash.slice(1)).get('token');
history.replaceState(null, '', location.pathname);

const swagger = SwaggerUIBundle({
  url: '/openapi.json',
  dom_id: '#api',
  // The default would send the document to a validator on the internet.
  validatorUrl: null,
  // Its curl line would put the token on a command line, which other users can read.
  plugins: [() => ({ components: { curl: () => null } })],
  onComplete: () => token && swagger.preauthorizeApiKey('token', token),
});
