import './host/no-eval';
import './styles/index.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { Tooltip } from 'radix-ui';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { App } from './frame/App';
import { connect, queryClient } from './host/calls';
import { takeOpening } from './host/opening';
import { createTransport } from './transport';

function render(): void {
  createRoot(document.getElementById('root')!).render(
    <StrictMode>
      <QueryClientProvider client={queryClient}>
        <Tooltip.Provider delayDuration={400} disableHoverableContent>
          <App />
        </Tooltip.Provider>
      </QueryClientProvider>
    </StrictMode>,
  );
}

connect(createTransport());
void takeOpening().finally(render);
